# Makes glmnet.json. From this folder:
#   d=$(mktemp -d) && python datasets.py $d && Rscript glmnet.R $d
suppressMessages({ library(glmnet); library(jsonlite) })
data <- read.csv(file.path(commandArgs(TRUE)[1], "statecrime.csv"))
x <- as.matrix(data[c("hs_grad", "poverty", "single", "white", "urban")])
cases <- expand.grid(alpha = c(0, 0.3, 1), weighted = c(FALSE, TRUE), standardize = c(TRUE, FALSE), intercept = c(TRUE, FALSE))
cases$lambda <- 0.4
cases$estimates <- lapply(seq_len(nrow(cases)), function(k) with(cases[k, ], {
  fit <- glmnet(
    x, data$murder, alpha = alpha, lambda = lambda, standardize = standardize, intercept = intercept,
    weights = if (weighted) data$violent, thresh = 1e-24, maxit = 1e8
  )
  if (intercept) as.vector(coef(fit)) else as.vector(fit$beta)
}))
lines <- sapply(seq_len(nrow(cases)), function(k) toJSON(unbox(cases[k, ]), digits = I(12)))
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "glmnet.json")
