# Prints the seconds that lm, vif and the influence measures take, and some of their results.
suppressMessages(library(car))
size <- as.integer(commandArgs(TRUE))
data <- as.data.frame(matrix(readBin("input.bin", "double", prod(size)), size[1]))
names(data)[size[2]] <- "y"
time <- system.time({
  fit <- lm(y ~ ., data)
  errors <- sqrt(diag(vcov(fit)))
  inflation <- vif(fit)
  rows <- lm.influence(fit, do.coef = FALSE)
  measures <- list(rows$hat, cooks.distance(fit, rows), rstudent(fit, rows))
})
cat(format(c(time[["elapsed"]], sapply(measures, max), max(inflation), errors[2]), digits = 15))
