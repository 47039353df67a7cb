# Makes inference.json. From this folder:
#   d=$(mktemp -d) && python datasets.py $d && Rscript inference.R $d
suppressMessages({ library(car); library(sandwich); library(lmtest); library(emmeans); library(splines); library(jsonlite) })
invisible(Sys.setlocale("LC_COLLATE", "C"))
folder <- commandArgs(TRUE)[1]

cases <- list(
  list(data = "stackloss", formula = "STACKLOSS ~ AIRFLOW + WATERTEMP + ACIDCONC", smaller = "STACKLOSS ~ AIRFLOW"),
  list(data = "statecrime", formula = "murder ~ poverty * urban + ns(single, 3)", smaller = "murder ~ poverty + single", weights = "violent"),
  list(data = "grunfeld", formula = "invest ~ value + capital + firm", smaller = "invest ~ value", cluster = "year", factor = "firm"),
  list(data = "anes96", formula = "selfLR ~ factor(educ) * age + factor(vote)", smaller = "selfLR ~ age", cluster = "income", weights = "income", factor = "educ"),
  list(data = "fair", formula = "affairs ~ factor(religious) * factor(rate_marriage) + age", smaller = "affairs ~ age", factor = "religious"),
  list(data = "fertility", formula = "y2010 ~ y1960 + y1985", smaller = "y2010 ~ I(y1960 + y1985)"),
  list(data = "macrodata", formula = "infl ~ unemp + tbilrate + log(m1)", smaller = "infl ~ unemp", time = "pop"),
  list(data = "ccard", formula = "AVGEXP ~ 0 + AGE + INCOME + INCOMESQ", smaller = "AVGEXP ~ 0 + AGE")
)

describe <- function(case) {
  data <- read.csv(file.path(folder, paste0(case$data, ".csv")))
  data$w <- if (is.null(case$weights)) NULL else data[[case$weights]]
  assign("data", data, globalenv())
  model <- function(formula) eval(parse(text = sprintf("lm(%s, data%s)", formula, if (is.null(case$weights)) "" else ", weights = w")), globalenv())
  fit <- model(case$formula)
  smaller <- model(case$smaller)
  intercept <- attr(terms(fit), "intercept")
  k <- length(coef(fit))
  n <- nobs(fit)
  covariances <- c(list(classical = vcov(fit)), sapply(paste0("HC", 0:3), function(type) vcovHC(fit, type = type), simplify = FALSE))
  if (!is.null(case$cluster)) covariances$cluster <- vcovCL(fit, cluster = data[[case$cluster]], type = "HC1")
  if (!is.null(case$time)) covariances$NW <- NeweyWest(fit, lag = floor(4 * (n / 100)^(2 / 9)), prewhite = FALSE)

  case$errors <- sapply(names(covariances), simplify = FALSE, function(name) {
    v <- covariances[[name]]
    df <- if (name == "cluster") length(unique(data[[case$cluster]])) - 1 else n - k
    wald <- function(rows, rhs = NULL) linearHypothesis(fit, rows, rhs, vcov. = v)$F[2]
    rows <- rbind(replace(numeric(k), 2:3, c(1, -2)), replace(numeric(k), k, 1))
    list(
      table = unname(cbind(coeftest(fit, v, df)[, 2:4], coefci(fit, vcov. = v, df = df))),
      f = wald(diag(k)[(1 + intercept):k, ]), joint = wald(rows, c(0, 0.5)), df = df,
      type_two = head(Anova(fit, vcov. = v)$F, -1)
    )
  })
  case$nested <- anova(smaller, fit)$F[2]
  shown <- 1:5
  case$rows <- unname(cbind(hatvalues(fit), rstudent(fit), cooks.distance(fit), dffits(fit))[shown, ])
  case$dfbetas <- unname(dfbetas(fit)[shown, ])
  outlier <- outlierTest(fit, cutoff = Inf, n.max = 1)
  case$outlier <- unname(c(outlier$rstudent, min(1, n * outlier$p)))
  x <- model.matrix(fit)
  w <- if (is.null(case$weights)) rep(1, n) else weights(fit)
  y <- model.response(model.frame(fit))
  case$reset <- anova(lm(y ~ 0 + x, weights = w), lm(y ~ 0 + x + I(fitted(fit)^2) + I(fitted(fit)^3), weights = w))$F[2]
  if (is.null(case$weights)) stopifnot(all.equal(case$reset, resettest(fit)$statistic[[1]]))
  case$breusch_pagan <- n * summary(lm(w * resid(fit)^2 ~ x))$r.squared
  if (is.null(case$weights) && intercept) stopifnot(all.equal(case$breusch_pagan, bptest(fit)$statistic[[1]]))
  if (!is.null(case$time)) case$durbin_watson <- with(dwtest(fit, alternative = "two.sided", exact = FALSE), unname(c(statistic, p.value)))
  if (!is.null(case$factor)) {
    at <- if (is.null(data$age)) list() else list(age = weighted.mean(data$age, w))
    means <- emmeans(fit, case$factor, at = at, data = data)
    case$means <- unname(as.matrix(summary(means)[c("emmean", "SE", "lower.CL", "upper.CL")]))
    case$contrasts <- sapply(c("holm", "tukey"), simplify = FALSE, function(adjust)
      unname(as.matrix(summary(pairs(means, adjust = adjust), infer = TRUE)[c("estimate", "SE", "lower.CL", "p.value")])))
  }
  case
}

lines <- sapply(suppressMessages(lapply(cases, describe)), toJSON, digits = I(13), auto_unbox = TRUE, na = "null")
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "inference.json")
