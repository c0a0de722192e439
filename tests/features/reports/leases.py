"""Two tiny leases: the heading and the text of each page."""

PAGES = {
    "Elm": {
        "Rent": "The tenant shall pay a monthly rent of $2,400 on the first day of each month. "
        "Rent that arrives late bears a charge of $90 for each week of delay.",
        "Parking": "The tenant may use two parking spaces in the underground garage at no charge. "
        "Visitors must find parking along the street, outside the gated yard.",
        "Pets": "The tenant may keep pets of up to 20 pounds with the written consent of the "
        "landlord. Damage that pets do to the floors is repaired at the cost of the tenant.",
        "Insurance": "The tenant shall carry liability insurance of at least $500,000 throughout "
        "the term. Proof of that insurance is due before the keys are handed over.",
    },
    "Oak": {
        "Rent": "The rent for the cottage is $1,900 a month, payable by bank transfer in advance. "
        "Each January the rent rises by 3% unless both parties agree otherwise.",
        "Parking": "No parking is included, because the driveway is shared with a bakery. "
        "A parking permit for the public lot can be bought from the town hall.",
        "Pets": "Pets are forbidden anywhere on the grounds, except for trained guide dogs. "
        "The landlord may end this lease if pets are found during an inspection.",
        "Insurance": "The landlord maintains fire and flood insurance on the structure itself. "
        "That insurance does not cover furniture or other belongings of the occupant.",
    },
}


def pages_of(name):
    first, *others = (f"<h2>{title}</h2><p>{text}</p>" for title, text in PAGES[name].items())
    return [f"<h1>{name} House</h1>{first}", *others]
