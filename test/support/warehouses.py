"""Answers one JSON line with another: the rows of a query in a local Spark, or what sqlglot makes of an expression."""

import json
import sys


def spark():
    from pyspark.sql import SparkSession

    session = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.session.timeZone", "America/New_York")
        .getOrCreate()
    )
    session.sparkContext.setLogLevel("OFF")
    return lambda sql: [list(row) for row in session.sql(sql).collect()]


def parser():
    from sqlglot import exp, parse_one

    def parts(request):
        tree = parse_one(f"SELECT {request['sql']} FROM t", dialect=request["dialect"])
        return {
            "columns": [column.name for column in tree.find_all(exp.Column) if not column.table],
            "strings": [node.name for node in tree.find_all(exp.Literal, exp.National)],
            "unknown": [call.name for call in tree.find_all(exp.Anonymous)],
        }

    return parts


answer = {"spark": spark, "parser": parser}[sys.argv[1]]()
for line in sys.stdin:
    try:
        reply = {"value": answer(json.loads(line))}
    except Exception as error:
        reply = {"error": str(error)[:2000]}
    print(json.dumps(reply), flush=True)
