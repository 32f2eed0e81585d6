// Run the self-check of the file named on the command line in Pyodide.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.FS.writeFile("naive_bayes.py", readFileSync(process.argv[2]));
pyodide.runPython(`
import doctest, sys, naive_bayes
failed, attempted = doctest.testmod(naive_bayes)
print(f"{sys.platform}, Python {sys.version.split()[0]}: {attempted - failed} of {attempted} doctests")
assert attempted and not failed
`);
