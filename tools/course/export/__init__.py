"""What the instructor and the students see. Notes are put into words here, by `english`.

rows, totals    a row for each file, and from those a row for each student
marks_sheet     marks.csv
manual_sheet    manual.csv, from which `manual_entries` reads what was typed
matches         matches.csv
upload          the class list with the marks in it
feedback        each student's page, with `case_feedback`, `page`, `formulas` and `shrink`
"""
