"""To be deleted once maps/reports.py imports from crayonrails.errors."""

from crayonrails.errors import MAX_VALIDATION_ERRORS as MOST_MISTAKES
from crayonrails.errors import ValidationErrors as Mistakes

__all__ = ["MOST_MISTAKES", "Mistakes"]
