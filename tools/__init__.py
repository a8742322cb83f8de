"""Scripts that make the book, the slides, the PDF and a course. `foldwise` needs none of them.

`grade`, `handout`, `quiz`, `refresh` and `student_site` are commands, which call the folders.
Each line here imports only from the lines above it:

    writing, notebooks, fingerprints, freshness
                              what the folders share
    course/                   exercises, cases, quizzes and the grader
    book/                     the site, its editions and the plain notebooks
    slides/, pdf/, benchmark/
"""
