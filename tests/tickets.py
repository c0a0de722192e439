"""Documents whose columns can only be taught by example."""

from tests.pdfs import pdf, ruled

TICKETS = {
    "Aspen": ("KX-4471", "Harbour Gate", "$1,250.00", "$310.00", "The carrier may engage"),
    "Beech": ("LM-9002", "Cold Store North", "$980.00", "$95.50", "The carrier may engage"),
    "Cedar": ("PQ-1730", "Mill Lane Depot", "$2,045.00", "$412.25", "The carrier may not engage"),
    "Damson": ("RT-5518", "Quayside Yard", "$760.00", "$18.00", "The carrier may engage"),
}


def ticket(number, place, freight, levy, hauliers):
    """No column's name is printed on it, so only an example can say what is meant."""
    rows = ("Ticket", number), ("Origin", "Elm Works"), ("Drop", place), ("Freight", freight)
    return pdf(
        f"<h2>Haulage ticket</h2>{ruled(*rows, ('Levy', levy), ('Toll', '$40.00'))}"
        f"<p>{hauliers} other hauliers for any part of the journey, and answers for them as for "
        "its own drivers.</p><p>Complaints about damaged goods must reach the depot in writing "
        "within a week of the day on which they were unloaded.</p>"
    )
