"""The folder `marks/course`, which holds everything that grading has to remember.

course      where each thing is, and the files of JSON
records     what is known of a submission, beside its marks
gradebook   the marks and comments, in nbgrader's database
editions    the solutions by which this folder's work is judged
intake      takes in submissions, and chooses among a student's attempts
updating    has those that need it marked, and keeps each as a `marked_notebook`
corrections tries lost marks again, on solutions that have changed since
own_cases   judges own cases, on every run
marks       all of that read back as plain values, for `export`
migrations  brings an earlier format up to date
guards      what may be graded into a folder
"""
