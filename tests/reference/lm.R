# Makes lm.json. From this folder:
#   d=$(mktemp -d) && python datasets.py $d && Rscript lm.R $d
suppressMessages({ library(car); library(splines); library(jsonlite) })
invisible(Sys.setlocale("LC_COLLATE", "C"))
folder <- commandArgs(TRUE)[1]

cases <- list(
  c("stackloss", "STACKLOSS ~ ."),
  c("stackloss", "STACKLOSS ~ AIRFLOW"),
  c("stackloss", "STACKLOSS ~ 0 + AIRFLOW + WATERTEMP"),
  c("stackloss", "STACKLOSS ~ (AIRFLOW + WATERTEMP + ACIDCONC)^2"),
  c("stackloss", "STACKLOSS ~ AIRFLOW * WATERTEMP * ACIDCONC - AIRFLOW:ACIDCONC"),
  c("stackloss", "STACKLOSS ~ AIRFLOW + I(AIRFLOW^3) + scale(WATERTEMP)"),
  c("statecrime", "murder ~ poly(poverty, 3) + log(urban) + sqrt(single)"),
  c("statecrime", "murder ~ poly(poverty, 3, raw = TRUE) + I(white > 80) * urban"),
  c("statecrime", "log(violent) ~ bs(poverty, df = 5) + ns(urban, 3)"),
  c("statecrime", "murder ~ ns(poverty, knots = c(12, 16)) + bs(urban, degree = 2, knots = 60)"),
  c("grunfeld", "invest ~ value + capital + firm"),
  c("grunfeld", "invest ~ firm * value"),
  c("grunfeld", "invest ~ firm / value"),
  c("grunfeld", "invest ~ firm + value - 1"),
  c("grunfeld", "invest ~ value:firm + poly(year, 2)"),
  c("grunfeld", "invest ~ relevel(factor(firm), ref = 'IBM') + capital"),
  c("anes96", "selfLR ~ factor(PID) * factor(vote) + age + I(age^2)"),
  c("anes96", "TVnews ~ factor(vote):factor(educ) + log1p(popul)"),
  c("anes96", "TVnews ~ 0 + age + factor(vote) * factor(selfLR > 4)"),
  c("fair", "affairs ~ factor(religious) * age + ns(yrs_married, df = 3) + factor(occupation)"),
  c("fair", "affairs ~ ns(educ, df = 5) + round(age / 7, 1)"),
  c("fertility", "y2010 ~ y1960 + y1985"),
  c("fertility", "y2010 ~ y1960 + offset(y1985)"),
  c("ccard", "AVGEXP ~ AGE + INCOME + I(2 * AGE - INCOME) + ifelse(OWNRENT == 1, AGE, 0)")
)

describe <- function(case) {
  data <- read.csv(file.path(folder, paste0(case[1], ".csv")))
  fit <- lm(as.formula(case[2]), data)
  s <- summary(fit)
  kept <- !is.na(coef(fit))
  table <- matrix(NA, length(kept), 6)
  table[kept, ] <- cbind(coef(s), confint(fit, level = 0.9)[kept, , drop = FALSE])
  h <- hatvalues(fit)
  has_vif <- all(kept) && length(labels(terms(fit))) > 1 && attr(terms(fit), "intercept")
  x <- model.matrix(fit)[, names(kept) != "(Intercept)", drop = FALSE]
  new <- data[rownames(x), ]
  list(
    data = case[1], formula = case[2], n_obs = nobs(fit), coefficients = table,
    statistics = list(
      r_squared = s$r.squared, adj_r_squared = s$adj.r.squared, sigma = s$sigma,
      f_statistic = s$fstatistic[[1]], df_residual = fit$df.residual, deviance = deviance(fit),
      log_likelihood = c(logLik(fit)), aic = AIC(fit), bic = BIC(fit),
      loocv_mse = if (max(h) < 1 - 1e-9) mean((resid(fit) / (1 - h))^2) else NA
    ),
    anova = I(anova(fit)[["Sum Sq"]]),
    type_two = if (attr(terms(fit), "intercept") && all(kept)) I(head(Anova(fit)[["Sum Sq"]], -1)),
    vif = if (has_vif) I(unname(as.matrix(suppressMessages(vif(fit)))[, 1])),
    determinant = if (has_vif) det(cor(x)),
    covariance = I(unname(cov(x)[1, ])),
    leverage = unname(head(h, 5)), std_residual = unname(head(rstandard(fit), 5)),
    new_rows = as.integer(head(rownames(new), 5)) - 1,
    prediction = unname(suppressWarnings(predict(fit, new, interval = "prediction", level = 0.9))[1:5, ])
  )
}

lines <- sapply(lapply(cases, describe), toJSON, digits = I(15), auto_unbox = TRUE, na = "null", null = "null")
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "lm.json")
