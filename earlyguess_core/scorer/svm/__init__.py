"""The 2018 paper's SVM."""
