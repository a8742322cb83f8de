"""Scripts that make the book, the slides, the PDF and a course. `foldwise` needs none of them.

`grade`, `handout`, `quiz` and `student_site` are commands. They call the folders, and each line
here imports only from the lines above it:

    notebooks, writing        what every folder shares
    course/                   exercises, cases, quizzes and the grader
    book/                     the site, its editions and the plain notebooks
    slides/, pdf/, benchmark/
"""
