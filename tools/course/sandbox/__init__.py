"""Running a student's code where it can harm nothing, and talking to it from outside.

    confinement   what the code may see and use, and the interface of a system's sandbox
    linux, macos  the two sandboxes. `lock_linux` is the program that the first one runs
    probe         chooses this machine's sandbox, and proves it before any grading
    kernel        one running notebook, under the eye of `watch`
    remote        the student's functions as a check sees them. `decode` reads their results
    inside/       the program that runs in the sandbox

Whatever comes out of `inside/` is the student's to forge, so it is only ever read as data.
"""
