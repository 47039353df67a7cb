# Makes glm.json. From this folder:
#   d=$(mktemp -d) && python datasets.py $d && Rscript glm.R $d
suppressMessages({ library(MASS); library(sandwich); library(jsonlite) })
folder <- commandArgs(TRUE)[1]
tight <- glm.control(epsilon = 1e-15, maxit = 500)

groups <- list(
  list("ccard", "AVGEXP ~ INCOME + OWNRENT", "gaussian", c("identity", "log"), weights = "AGE"),
  # On ccard R's inverse link stops beyond a pole, with a deviance above the null model's.
  list("statecrime", "violent ~ poverty + urban", "gaussian", "inverse", weights = "white"),
  list("anes96", "vote ~ age + factor(educ) + TVnews", "binomial", c("logit", "probit", "cloglog", "cauchit", "log")),
  list("star98", "cbind(NABOVE, NBELOW) ~ LOWINC + PERASIAN", "binomial", "logit"),
  list("star98", "cbind(NABOVE, NBELOW) ~ LOWINC + PERASIAN", "quasibinomial", c("logit", "probit")),
  list("anes96", "TVnews ~ age + educ", "poisson", c("log", "identity", "sqrt")),
  list("anes96", "TVnews ~ vote * educ + offset(log(age))", "poisson", "log", weights = "income"),
  list("anes96", "TVnews ~ 0 + log(age) + educ", "quasipoisson", "log"),
  list("anes96", "TVnews ~ age + educ", "negative.binomial", c("log", "identity", "sqrt")),
  list("statecrime", "violent ~ poverty + urban", "Gamma", c("inverse", "identity", "log"), weights = "white"),
  list("statecrime", "violent ~ poverty + white", "inverse.gaussian", c("1/mu^2", "inverse", "identity", "log")),
  list("statecrime", "violent ~ poverty + urban", "quasi", "log", variance = "mu^2")
)

describe <- function(group, link) {
  data <- read.csv(file.path(folder, paste0(group[[1]], ".csv")))
  data$w <- if (is.null(group$weights)) 1 else data[[group$weights]]
  formula <- as.formula(group[[2]])
  if (group[[3]] == "negative.binomial") {
    fit <- do.call(glm.nb, list(formula, data, link = link, control = glm.control(epsilon = 1e-13, maxit = 500)))
  } else {
    family <- do.call(group[[3]], c(list(link = link), group["variance"][!is.null(group$variance)]))
    flat <- glm(update(formula, . ~ 1), family, data, weights = w)
    start <- replace(numeric(ncol(model.matrix(formula, data))), 1, coef(flat))
    fit <- glm(formula, family, data, weights = w, start = if (!grepl("0 [+]|offset", group[[2]])) start, control = tight)
    # R's errors are those of the iterate before last, so restart until it no longer moves.
    for (again in 1:30) fit <- glm(formula, family, data, weights = w, start = coef(fit), control = tight)
  }
  list(
    data = group[[1]], formula = group[[2]],
    options = list(family = group[[3]], link = link, weights = group$weights, variance = group$variance),
    coefficients = unname(coef(summary(fit))[, 1:3]), hc0 = unname(sqrt(diag(sandwich(fit)))),
    statistics = list(deviance = fit$deviance, null_deviance = fit$null.deviance, aic = AIC(fit), theta = fit$theta),
    deviances = if (link %in% c("logit", "identity")) anova(fit)$Deviance[-1],
    rows = unname(cbind(fitted(fit), hatvalues(fit), rstandard(fit), cooks.distance(fit))[1:5, ]),
    prediction_errors = unname(predict(fit, data[1:5, ], type = "response", se.fit = TRUE)$se.fit)
  )
}

cases <- suppressWarnings(do.call(c, lapply(groups, function(group) lapply(group[[4]], describe, group = group))))
lines <- sapply(cases, toJSON, digits = I(11), auto_unbox = TRUE, na = "null", null = "null")
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "glm.json")
