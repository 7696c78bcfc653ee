"""Pattern teaching: a demonstration, guided practice with reinforcers, tests and a questionnaire."""
