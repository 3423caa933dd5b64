from bookstore.core.importing.command import ImportCommand
from bookstore.readers.importing.profiles import READERS


class Command(ImportCommand):
    help = "Imports readers' years of birth, or ages, and regions from a file."
    importer = READERS
