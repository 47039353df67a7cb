# Writes the potato table in SAS's own format, which no Python library can. Run from this folder.
haven::write_sas(read.csv("../../reports/potatoes.csv"), "../data/potatoes.sas7bdat")
