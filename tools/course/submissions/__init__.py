"""From a folder or a platform's zip to a notebook that can be run. No code is run here.

files             lists what was sent
names, platforms  say who sent each file
cells, catalogue  read a notebook, and recognise its chapter
collect           sorts the files into submissions and problems
placing, answers  match its cells to those that were released, and find its answers
repair            moves them into a clean copy of the exercises
"""
