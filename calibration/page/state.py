"""All that the page shows, but for the picture."""

import math
from typing import Any

from calibration.page.verdict import verdict_on_profile
from calibration.page.workshop import Workshop


def state_of(shop: Workshop) -> dict[str, Any]:
    revision, draft, camera = shop.revision, shop.draft, shop.controls.camera
    profile, places = draft.profile, shop.field.places.tolist() if shop.field else []
    return {
        "revision": revision,
        "file": shop.path.name,
        "profile": profile,
        "venue": profile.venue_name,
        "here": profile.here,
        "missing": [step.name for step in profile.missing_steps()],
        "verdict": verdict_on_profile(shop)._asdict(),
        "unsaved": profile != shop.saved,
        "offers": [offer.file.name for offer in shop.offers],
        "rescue_problem": shop.rescue_problem,
        "can_undo": bool(shop.past),
        "can_redo": bool(shop.future),
        "photos": shop.feed.photos,
        "limits": camera.limits._asdict() if camera else None,
        "locked": shop.controls.light is not None,
        "views": [
            {"name": name, "x": x, "y": y, "heading_deg": round(math.degrees(heading), 1)}
            for name, _, (x, y, heading) in draft.views
        ],
        "shots": [shot.name for shot in draft.shots],
        "marks": draft.marks,
        "field": [[round(place.real, 3), round(place.imag, 3)] for place in places],
    }
