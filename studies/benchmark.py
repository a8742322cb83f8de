"""`audit` and its published rivals, on samples of large public tables that no chapter uses.

Each case draws a sample, fits the final model to it, and scores that model on rows outside the
sample, which is the truth. The cases were fixed before any coverage was seen, and `_labels`
calls each one ordinary or hard by rule. `reserve` has more cases, on other tables.

Every case has the textbook interval. The rivals that refit are for independent rows, and the
dearer ones are left out where the learner has no fast path, but for one tree and one AUC.

Windows of one table overlap. So a Monte Carlo error says how well the coverage is known for
that table's history, and another history could give a figure much farther away.
"""

from dataclasses import replace

from studies import _tables as tables
from studies._rivals import CONSERVATIVE_Z, CORRECTED_T, NESTED_CV, Measure
from studies._sampling import (
    Clusters,
    Groups,
    Places,
    Rows,
    Window,
    WindowOfGroups,
    WindowOfSameGroups,
)
from studies._tasks import Task
from studies._trial import FOREST, KNN, LINE, LOGISTIC, TREE, VOTE, Trial

RMSE, ERROR_RATE, AUC, R2 = Measure
T = (CORRECTED_T,)
T_AND_Z = (CORRECTED_T, CONSERVATIVE_Z)
ALL = (CORRECTED_T, CONSERVATIVE_Z, NESTED_CV)

EARNINGS = Task(
    table=tables.EARNINGS,
    target="log_earnings",
    features=("age", "education", "gender", "region"),
)
PRICE = Task(
    table=tables.DIAMONDS,
    target="price",
    features=("carat", "cut", "color", "clarity", "depth", "table"),
)
LOG_PRICE = replace(PRICE, target="log_price", features=("log_carat", *PRICE.features[1:]))
FOOD = Task(
    table=tables.BUDGETS, target="wfood", features=("log_spending", "age", "size", "town")
)
CITY = replace(FOOD, target="in_city", features=("log_spending", "wfood", "age", "size"))
RATING = Task(
    table=tables.FILMS,
    target="rating",
    features=("log_votes", "log_length", "Action", "Comedy", "Drama", "Documentary", "Short"),
)
AIR_TIME = Task(
    table=tables.FLIGHTS, target="log_air_time", features=("log_distance", "hour", "origin")
)
DELAY = Task(table=tables.FLIGHTS, target="arr_delay", features=("distance", "hour", "origin"))
LATE = replace(DELAY, target="late", features=("dep_delay", *DELAY.features))
CIRCUMSTANCES = ("age", "female", "collegeed", "famincr", "bornagain", "churchatd")
OPINIONS = ("religimp", "prayerfreq", "angryracism", "whiteadv", "racerare")
BALLOT = Task(table=tables.VOTERS, target="votetrump", features=(*CIRCUMSTANCES, *OPINIONS))
WIDE_BALLOT = replace(BALLOT, products=True)
WIDE_IDEOLOGY = replace(WIDE_BALLOT, target="ideo")
THIRD_CHILD = Task(
    table=tables.MOTHERS, target="third_child", features=("age", "alike", "afam", "hispanic")
)
GRADE = Task(
    table=tables.PUPILS, target="score", features=("gcsescore", "gender", "age"), group="school"
)
WAGE = Task(
    table=tables.WOMEN,
    target="ln_wage",
    features=("grade", "ttl_exp", "tenure", "age", "south", "not_smsa"),
    group="idcode",
)
UNION = replace(WAGE, target="union", features=("ln_wage", *WAGE.features))
BIRTHS = Task(
    table=tables.BIRTHS,
    target="log_births",
    features=("usual", "weekend", "sine", "cosine"),
    group="state",
    time="months",
)
WIND = Task(
    table=tables.STORMS,
    target="wind",
    features=("longitude", "latitude"),
    coords=("longitude", "latitude"),
)
HEIGHT = Task(
    table=tables.VOLCANO, target="height", features=("east", "north"), coords=("east", "north")
)
MENS_WAGE = Task(
    table=tables.WAGES,
    target="wage",
    features=("education", "experience", "smsa", "region", "parttime"),
)
LOG_WAGE = replace(MENS_WAGE, target="log_wage")
HOME = ("education", "experience", "husby", "kidslt6", "kids618", "hhi")
HOURS = Task(table=tables.WIVES, target="whrswk", features=HOME)
WIDE_HOURS = replace(HOURS, features=(*HOME, "region"), products=True)
INSURED = replace(HOURS, target="insured", features=("whrswk", *HOME))
HURT = Task(
    table=tables.CRASHES,
    target="badly_hurt",
    features=("speed", "ageOFocc", "yearVeh", "seatbelt", "airbag", "frontal", "sex"),
)
SCHOOLING = Task(
    table=tables.PATIENTS,
    target="educ",
    features=("age", "hhninc", "female", "married", "kids", "outwork"),
    group="id",
)
OUT_OF_WORK = replace(
    SCHOOLING, target="outwork", features=("age", "hhninc", "female", "married", "kids", "educ")
)
PRESTIGE = Task(
    table=tables.WORKERS,
    target="prestg10",
    features=("age", "childs", "gender", "educcat"),
    time="year",
)
INCOME = Task(
    table=tables.COUNTIES,
    target="log_income",
    features=("log_density", "perc1019", "perc2029", "rpcincmaint", "rpcunemins"),
    group="countyid",
    time="year",
)
TRAFFIC = Task(
    table=tables.STOPS,
    target="for_traffic",
    features=("longitude", "latitude"),
    coords=("longitude", "latitude"),
)

TRIALS = {
    "Rows: log earnings, least squares": Trial(
        EARNINGS, Rows(200), LINE, RMSE, ALL, samples=600
    ),
    "Rows: log earnings, tree": Trial(EARNINGS, Rows(300), TREE, RMSE, ALL, samples=200),
    "Rows: diamonds' log price, least squares": Trial(
        LOG_PRICE, Rows(1000), LINE, RMSE, ALL, samples=600
    ),
    "Rows: share spent on food, neighbours": Trial(FOOD, Rows(400), KNN, RMSE, ALL),
    "Rows: films' ratings, forest": Trial(RATING, Rows(500), FOREST, RMSE, samples=200),
    "Rows: 12,000 flights' air time, least squares": Trial(
        AIR_TIME, Rows(12_000), LINE, RMSE, T
    ),
    "Rows: flights' delay, least squares": Trial(
        DELAY, Rows(500), LINE, RMSE, ALL, samples=600
    ),
    "Rows: diamonds' price, neighbours": Trial(PRICE, Rows(300), KNN, RMSE, ALL),
    "Rows: ideology, wide least squares": Trial(WIDE_IDEOLOGY, Rows(200), LINE, RMSE, ALL),
    "Rows: ballot, logistic error rate": Trial(BALLOT, Rows(400), LOGISTIC, ERROR_RATE, T),
    "Rows: city, neighbours' error rate": Trial(CITY, Rows(300), VOTE, ERROR_RATE, ALL),
    "Rows: late flights, logistic AUC": Trial(LATE, Rows(500), LOGISTIC, AUC, T_AND_Z),
    "Rows: third child, logistic AUC": Trial(THIRD_CHILD, Rows(2000), LOGISTIC, AUC),
    "Rows: ballot, neighbours' AUC": Trial(BALLOT, Rows(300), VOTE, AUC, T_AND_Z),
    "Rows: ballot, wide logistic AUC": Trial(WIDE_BALLOT, Rows(300), LOGISTIC, AUC),
    "Groups: 60 schools, least squares": Trial(GRADE, Groups(60), LINE, RMSE, samples=600),
    "Groups: 15 schools, least squares": Trial(GRADE, Groups(15), LINE, RMSE, samples=600),
    "Groups: women's wages, tree": Trial(WAGE, Groups(80), TREE, RMSE),
    "Groups: women in unions, logistic AUC": Trial(UNION, Groups(100), LOGISTIC, AUC),
    "Series: flights' air time, least squares": Trial(
        replace(AIR_TIME, time="day"), Window(times=100, rows=400), LINE, RMSE, samples=600
    ),
    "Series: late flights, logistic AUC": Trial(
        replace(LATE, time="day"), Window(times=200, rows=800), LOGISTIC, AUC
    ),
    "Series: films' ratings, neighbours": Trial(
        replace(RATING, time="year"), Window(times=40, rows=300), KNN, RMSE
    ),
    "Panel: the same states' births, least squares": Trial(
        BIRTHS, WindowOfSameGroups(times=100, rows=600), LINE, RMSE, samples=600
    ),
    "Panel: other women's wages, least squares": Trial(
        replace(WAGE, time="year"), WindowOfGroups(times=10, groups=60), LINE, RMSE, samples=600
    ),
    "Map: storms' winds, uniform sample": Trial(WIND, Places(300), KNN, RMSE),
    "Map: storms' winds, clustered sample": Trial(
        WIND, Clusters(groups=40, size=8, among=50), KNN, RMSE
    ),
    "Map: a volcano's heights, uniform sample": Trial(HEIGHT, Places(200), KNN, RMSE),
    "Map: a volcano's heights, no places given": Trial(
        HEIGHT, Places(200), KNN, RMSE, lists_places=False
    ),
    "Map: a volcano's heights, clustered, no places given": Trial(
        HEIGHT, Clusters(groups=30, size=8, among=25), KNN, RMSE, lists_places=False
    ),
    "Rows: log wages, least squares": Trial(LOG_WAGE, Rows(500), LINE, RMSE, ALL, samples=600),
    "Rows: wages, least squares": Trial(MENS_WAGE, Rows(500), LINE, RMSE, ALL, samples=600),
    "Rows: wives' hours, neighbours": Trial(HOURS, Rows(300), KNN, RMSE, T),
    "Rows: wives' hours, wide least squares": Trial(WIDE_HOURS, Rows(200), LINE, RMSE, T),
    "Rows: insured wives, neighbours' error rate": Trial(
        INSURED, Rows(200), VOTE, ERROR_RATE, ALL
    ),
    "Rows: injuries, logistic AUC": Trial(HURT, Rows(400), LOGISTIC, AUC, T),
    "Groups: patients' schooling, tree": Trial(SCHOOLING, Groups(100), TREE, RMSE),
    "Groups: patients out of work, logistic AUC": Trial(
        OUT_OF_WORK, Groups(120), LOGISTIC, AUC
    ),
    "Groups: 15 counties, least squares": Trial(
        replace(INCOME, time=None), Groups(15), LINE, RMSE, samples=600
    ),
    "Series: occupations' prestige, least squares": Trial(
        PRESTIGE, Window(times=20, rows=300), LINE, RMSE, samples=600
    ),
    "Panel: other counties' incomes, least squares": Trial(
        INCOME, WindowOfGroups(times=10, groups=40), LINE, RMSE, samples=600
    ),
    "Map: police stops, uniform sample, AUC": Trial(TRAFFIC, Places(300), VOTE, AUC),
    "Map: police stops, clustered sample, error rate": Trial(
        TRAFFIC, Clusters(groups=40, size=6, among=300), VOTE, ERROR_RATE
    ),
}
CASES = {name: trial.case for name, trial in TRIALS.items()}
