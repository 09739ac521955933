from django.db import models

GENRES = [
    ("adventure", "Adventure"),
    ("fantasy", "Fantasy"),
    ("gothic", "Gothic"),
    ("mystery", "Mystery"),
    ("novel", "Novel"),
    ("romance", "Romance"),
    ("science-fiction", "Science fiction"),
]


class Author(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Book(models.Model):
    title = models.CharField(max_length=200)
    author = models.ForeignKey(Author, on_delete=models.CASCADE)
    genre = models.CharField(max_length=20, choices=GENRES)
    price = models.DecimalField(max_digits=6, decimal_places=2)
    published = models.DateField()
    in_stock = models.BooleanField(default=True)
    summary = models.TextField(blank=True)

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title
