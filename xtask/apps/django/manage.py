"""Django's command line. LIBRARY_DATA names the folder that holds the database."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "project.settings"
    execute_from_command_line()
