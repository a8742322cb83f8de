"""More cases like those of `benchmark`, on tables that it does not use.

They are held back, to confirm any change to the audit that the benchmark's results prompt.
"""

from dataclasses import replace

from studies import _tables as tables
from studies._sampling import Groups, Rows, Window, WindowOfGroups
from studies._tasks import Task
from studies._trial import KNN, LINE, LOGISTIC, TREE, Trial
from studies.benchmark import ALL, AUC, ERROR_RATE, R2, RMSE, T

VOCABULARY = Task(
    table=tables.RESPONDENTS, target="vocab", features=("age", "educ", "gender", "nativeBorn")
)
FAMILY = ("age", "agefstm", "educ", "nonmomi", "black", "samesex")
MORE_CHILDREN = Task(table=tables.FAMILIES, target="morekids", features=FAMILY)
AT_WORK = replace(MORE_CHILDREN, target="worked", features=("kids", *FAMILY))
STAY = ("lead_time", "adults", "children", "stays_in_week_nights", "historical_adr")
ROOM_PRICE = Task(table=tables.BOOKINGS, target="avg_price_per_room", features=STAY)
WIDE_ROOM_PRICE = replace(
    ROOM_PRICE,
    features=(*STAY, "stays_in_weekend_nights", "total_of_special_requests", "near_new_years"),
    products=True,
)
CHECKING_TIME = Task(
    table=tables.PACKAGES,
    target="check_time",
    features=("imports", "suggests", "depends", "r_count", "doc_count", "src_count"),
)
MATHS = Task(
    table=tables.CLASSES, target="math", features=("read", "gr", "cltype", "sx"), group="tch"
)
SPENDING = Task(
    table=tables.VILLAGERS,
    target="lnhhexp",
    features=("age", "educ", "insurance", "illness"),
    group="commune",
)
DEW_POINT = Task(
    table=tables.WEATHER, target="dewp", features=("temp", "visib", "hour"), time="day"
)
RUNS = Task(
    table=tables.BATTERS, target="r", features=("ab", "h", "hr", "bb"), group="id", time="year"
)

TRIALS = {
    "Rows: vocabulary, least squares": Trial(
        VOCABULARY, Rows(400), LINE, RMSE, ALL, samples=600
    ),
    "Rows: further children, logistic error rate": Trial(
        MORE_CHILDREN, Rows(300), LOGISTIC, ERROR_RATE, T
    ),
    "Rows: mothers at work, logistic AUC": Trial(AT_WORK, Rows(600), LOGISTIC, AUC, T),
    "Rows: room prices, neighbours' R²": Trial(ROOM_PRICE, Rows(300), KNN, R2),
    "Rows: room prices, least squares against a tree": Trial(
        ROOM_PRICE, Rows(300), LINE, RMSE, baseline=TREE
    ),
    "Rows: room prices, wide least squares": Trial(WIDE_ROOM_PRICE, Rows(200), LINE, RMSE, T),
    "Rows: checking times, least squares": Trial(
        CHECKING_TIME, Rows(300), LINE, RMSE, ALL, samples=600
    ),
    "Rows: checking times, least squares' R²": Trial(
        CHECKING_TIME, Rows(300), LINE, R2, samples=600
    ),
    "Groups: 40 classes, least squares": Trial(MATHS, Groups(40), LINE, RMSE, samples=600),
    "Groups: 15 communes, least squares": Trial(SPENDING, Groups(15), LINE, RMSE, samples=600),
    "Series: dew points, least squares' R²": Trial(
        DEW_POINT, Window(times=200, rows=600), LINE, R2, samples=600
    ),
    "Series: room prices, least squares": Trial(
        replace(ROOM_PRICE, time="arrival_date"),
        Window(times=200, rows=600),
        LINE,
        RMSE,
        samples=600,
    ),
    "Panel: other batters' runs, least squares": Trial(
        RUNS, WindowOfGroups(times=10, groups=40), LINE, RMSE, samples=600
    ),
}
CASES = {name: trial.case for name, trial in TRIALS.items()}
