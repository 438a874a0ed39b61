"""Everything that the page shows, except the picture."""

import math
from typing import Any

from calibration.page.session import EditSession
from calibration.page.verdict import verdict_on_profile


def state_of(session: EditSession) -> dict[str, Any]:
    revision, draft, camera = session.revision, session.draft, session.controls.camera
    profile, places = draft.profile, session.field.places.tolist() if session.field else []
    return {
        "revision": revision,
        "file": session.path.name,
        "profile": profile,
        "venue": profile.venue_name,
        "here": profile.here,
        "missing": [step.name for step in profile.missing_steps()],
        "verdict": verdict_on_profile(session)._asdict(),
        "unsaved": profile != session.saved,
        "offers": [offer.file.name for offer in session.offers],
        "autosave_problem": session.autosave_problem,
        "can_undo": bool(session.past),
        "can_redo": bool(session.future),
        "photos": session.feed.photos,
        "limits": camera.limits._asdict() if camera else None,
        "locked": session.controls.light is not None,
        "views": [
            {"name": name, "x": x, "y": y, "heading_deg": round(math.degrees(heading), 1)}
            for name, _, (x, y, heading) in draft.views
        ],
        "shots": [shot.name for shot in draft.shots],
        "marks": draft.marks,
        "field": [[round(place.real, 3), round(place.imag, 3)] for place in places],
    }
