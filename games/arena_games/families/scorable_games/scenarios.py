"""The scenarios to bargain over. They are model-labelled, and an issue's options form one scale."""

from typing import NamedTuple


class Scenario(NamedTuple):
    subject: str
    parties: list[str]
    """The parties' names. The first two can each block a deal."""
    issues: dict[str, list[str]]


def _scenario(subject: str, parties: str, *issues: str) -> Scenario:
    named = (issue.split(": ") for issue in issues)
    return Scenario(subject, parties.split(", "), {name: each.split(" / ") for name, each in named})


SCENARIOS = {
    "harbour": _scenario(
        "turning an old fishing harbour into a ferry port",
        "Ferry company, Town council, Fishing fleet, Residents, Dockers' union, Wildlife trust, "
        "Hoteliers",
        "Size: one berth / two berths / three berths / four berths",
        "Night sailings: none / summer only / all year",
        "Public money: none / 5 million / 10 million / 20 million",
        "Jobs kept for locals: none / a quarter / half / three quarters",
        "Dredging: none / the channel / the whole bay",
    ),
    "railway": _scenario(
        "a new railway through a valley",
        "Rail operator, Transport ministry, Farmers, Commuters, Freight firms, Park authority",
        "In tunnel: none / a third / two thirds / all",
        "Stations: one / three / five",
        "Freight trains: none / by day / day and night",
        "Payment for land: market price / a tenth more / a quarter more / half more",
        "Fares: low / middling / high / uncapped",
    ),
    "festival": _scenario(
        "a music festival in a city park",
        "Promoter, City hall, Neighbours, Police, Traders, Musicians",
        "Length: one day / two days / three days / a week",
        "Music ends at: nine / eleven / one",
        "Crowd: 5,000 / 15,000 / 30,000 / 50,000",
        "City's share of takings: none / 5% / 10% / 20%",
        "Local stalls: a few / half / all",
    ),
    "river": _scenario(
        "sharing a river that runs low in summer",
        "Dam owner, Water board, Growers, Anglers, Downstream city, Paper mill",
        "Least summer flow: very low / low / fair / high",
        "Price of water: as now / a fifth more / half more / double",
        "New reservoir: none / small / large",
        "Limits on waste: as now / tighter / strictest",
        "Term: 2 years / 5 years / 10 years / 25 years",
    ),
    "trial": _scenario(
        "the terms of a trial of a new medicine",
        "Drug maker, Ethics board, Patients' group, Hospital",
        "Patients given a placebo: none / a quarter / a third / half",
        "Youngest patient: 12 / 18 / 25",
        "Data shared: summary only / on request / openly",
        "Free supply afterwards: none / one year / five years / for life",
        "Safety reviews: yearly / quarterly / monthly / weekly",
    ),
    "supply": _scenario(
        "a year's contract to supply a chain of shops with coffee",
        "Vendor, Retailer",
        "Price a bag: 5 / 6 / 7 / 8",
        "Payment within: 15 days / 45 days / 90 days",
        "Unsold stock returned: none / a tenth / a quarter / all",
        "Shelf position: bottom / middle / eye level",
        "Deliveries: monthly / fortnightly / weekly / daily",
    ),
}
