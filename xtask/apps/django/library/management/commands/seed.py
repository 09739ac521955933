import csv
import os
from datetime import date
from pathlib import Path

from django.contrib.auth.models import User
from django.core.management import BaseCommand, call_command
from django.db import transaction

from library.models import Author, Book

BOOKS = Path(__file__).parents[2] / "books.csv"


class Command(BaseCommand):
    help = "Fills a new database with the books and the superuser."

    def handle(self, *args: str, **options: object) -> None:
        # Tables made straight from the models suit every version of Django.
        call_command("migrate", run_syncdb=True, verbosity=0)
        with transaction.atomic(), BOOKS.open(encoding="utf-8", newline="") as rows:
            User.objects.create_superuser("tester", "", os.environ["LIBRARY_PASSWORD"])
            for row in csv.DictReader(rows):
                add_book(row)


def add_book(row: dict[str, str]) -> None:
    author, _ = Author.objects.get_or_create(name=row["author"])
    Book.objects.create(
        title=row["title"],
        author=author,
        genre=row["genre"],
        price=row["price"],
        published=date(int(row["year"]), 1, 1),
        in_stock=row["in_stock"] == "yes",
        summary=row["summary"],
    )
