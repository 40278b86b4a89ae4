"""Takes Apache Superset from connecting to filtered charts, by the requests of its own pages.

Usage: python superset_chart.py SQLALCHEMY_URI TABLE...
Each table has the rows of the README's sales. Superset runs in this process, and opens no port.
"""

import os
import secrets
import sys
import tempfile
from typing import Any

from flask.testing import FlaskClient


def sign_in(home: str) -> tuple[FlaskClient, dict[str, str]]:
    os.environ.update(SUPERSET_HOME=home, SUPERSET_SECRET_KEY=secrets.token_hex())
    # Superset reads its home as it is imported.
    import flask_migrate
    from superset.app import create_app

    app = create_app()
    app.config["WTF_CSRF_ENABLED"] = False
    password = secrets.token_hex()
    with app.app_context():
        flask_migrate.upgrade()
        app.appbuilder.add_permissions(update_perms=True)
        users = app.appbuilder.sm
        users.sync_role_definitions()
        users.add_user("admin", "admin", "admin", "admin@localhost", users.find_role("Admin"), password)
    client = app.test_client()
    login = client.post("/api/v1/security/login", json={"username": "admin", "password": password, "provider": "db"})
    return client, {"Authorization": "Bearer " + login.get_json()["access_token"]}


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"{what} should be {wanted}, and is {found}")


def main(uri: str, tables: list[str], home: str) -> None:
    client, headers = sign_in(home)

    def ask(path: str, body: object = None) -> Any:
        reply = client.open("/api/v1/" + path, method="POST" if body else "GET", json=body, headers=headers)
        if reply.status_code >= 300:
            sys.exit(f"{path} failed: {reply.text}")
        return reply.get_json()

    ask("database/test_connection/", {"sqlalchemy_uri": uri})
    database = ask("database/", {"database_name": "tacit", "sqlalchemy_uri": uri})["id"]
    listed = {table["value"] for table in ask(f"database/{database}/tables/?q=(schema_name:public)")["result"]}
    expect("The tables that are not listed", set(tables) - listed, set())

    total = {"expressionType": "SIMPLE", "aggregate": "SUM", "column": {"column_name": "amount"}, "label": "total"}
    month = {"columnType": "BASE_AXIS", "expressionType": "SQL", "sqlExpression": "sold", "label": "sold", "timeGrain": "P1M"}
    spring = {"col": "sold", "op": "TEMPORAL_RANGE", "val": "2024-03-01 : 2024-04-01"}
    oslo = {"col": "city", "op": "IN", "val": ["Oslo"]}
    for table in tables:
        dataset = ask("dataset/", {"database": database, "schema": "public", "table_name": table})["id"]
        cities = ask(f"datasource/table/{dataset}/column/city/values/")["result"]
        expect(f"The choices of a filter on {table}", sorted(cities), ["Lima", "Oslo"])
        queries = [
            {"columns": [across], "metrics": [total], "filters": [only], "orderby": [[total, False]], "row_limit": 10000}
            for across, only in [("city", spring), (month, oslo)]
        ]
        bars, line = ask("chart/data", {"datasource": {"id": dataset, "type": "table"}, "queries": queries})["result"]
        expect(f"The bars of {table}", [(row["city"], float(row["total"])) for row in bars["data"]], [("Oslo", 12.5), ("Lima", 7.25)])
        expect(f"The line of {table}", [(row["sold"], float(row["total"])) for row in line["data"]], [(1709251200000, 12.5), (1711929600000, 3)])
    print("Superset draws its charts.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2:], scratch)
