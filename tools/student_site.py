"""Build the site without its solutions, in _build/student/html. Run by `make student-site`."""

from tools.book import editions, repository
from tools.notebooks import ROOT

NO_SOLUTIONS = "# Solutions\n\nThis edition leaves out the solutions. Ask your instructor.\n"


def main() -> None:
    site = editions.build(
        ROOT / "_build" / "student",
        "html",
        replaced_pages={"book/solutions": NO_SOLUTIONS},
        # The repository has the solutions, and its address on GitHub Pages spells out its name.
        launch_repository="",
        site_address=repository.site(""),
    )
    print(f"The student edition is in {site.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
