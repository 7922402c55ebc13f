"""A partly translated terminology with no target lexicon. The pairs are model-written."""

PAIRS = {
    "Chronic cough": "Toux chronique",
    "Abdominal pain": "Douleur abdominale",
    "Acute cough": "Toux aiguë",
    "Chronic pain": "Douleur chronique",
    "Chronic thoracic pain": "Douleur thoracique chronique",
    "Acute abdominal pain": "Douleur abdominale aiguë",
    "Thoracic pain": "Douleur thoracique",
    "Abdominal mass": "Masse abdominale",
    "Chronic otitis": "Otite chronique",
    "Acute otitis": "Otite aiguë",
    "Chronic diarrhea": "Diarrhée chronique",
    "Fever": "Fièvre",
}
OPEN = "Chronic abdominal pain", "Acute diarrhea", "Thoracic mass", "Hiccup"


def partly_translated(shop):
    shop.load("source", "term\n" + "\n".join([*OPEN, *PAIRS]))
    shop.load(
        "seed", "source\ttarget\n" + "".join(f"{source}\t{target}\n" for source, target in PAIRS.items())
    )
    shop.train()
    return shop
