# Balanced error of a class-weighted lasso that is held to SIZE genes, on the fixed folds of one set.
# Usage: Rscript lasso_panel.R MATRIX FOLDS SIZE
source(file.path(dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))), "common.R"))
suppressMessages(library(glmnet))
options(warn = -1)
arguments <- commandArgs(TRUE)
set <- read_set(arguments[1])
folds <- read.delim(arguments[2], row.names = 1, colClasses = "character")[rownames(set$x), , drop = FALSE]
size <- as.integer(arguments[3])

# The smallest penalty that keeps to the size. With several classes, a gene is in or out for all of them.
lasso_calls <- function(x, y, query) {
  fit <- glmnet(x, y, weights = (length(y) / nlevels(y) / c(table(y)))[y], dfmax = 3 * size, nlambda = 200,
                family = if (nlevels(y) == 2) "binomial" else "multinomial", type.multinomial = "grouped")
  as.character(predict(fit, query, s = min(fit$lambda[fit$df <= size]), type = "class"))
}

wrong <- sapply(folds, function(fold) {
  calls <- character(length(fold))
  for (part in unique(fold)) {
    held <- fold == part
    calls[held] <- lasso_calls(set$x[!held, ], set$y[!held], set$x[held, , drop = FALSE])
  }
  calls != set$y
})
cat(mean(tapply(rowMeans(wrong), set$y, mean)), "\n")
