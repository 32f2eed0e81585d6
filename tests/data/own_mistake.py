from naive_bayes_tools.grading import mistake


@mistake("The prior was used twice.")
def prior_squared(work):
    yield work.with_priors(lambda step: step.ratio(step.factor.count**2, step.factor.total**2))
