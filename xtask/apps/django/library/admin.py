from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from .models import Author, Book


@admin.register(Author)
class AuthorAdmin(admin.ModelAdmin):
    search_fields = ["name"]


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ["title", "author", "genre", "price", "published", "in_stock"]
    list_filter = ["genre", "in_stock", "author"]
    list_per_page = 20
    search_fields = ["title", "author__name"]
    actions = ["mark_in_stock", "mark_out_of_stock"]

    def mark_in_stock(self, request: HttpRequest, books: QuerySet) -> None:
        self.message_user(request, f"Marked {books.update(in_stock=True)} as in stock.")

    def mark_out_of_stock(self, request: HttpRequest, books: QuerySet) -> None:
        self.message_user(request, f"Marked {books.update(in_stock=False)} as out of stock.")
