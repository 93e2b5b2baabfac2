"""Finds the routes whose answers an OpenAPI page does not describe."""


def undescribed(page):
    """Return the routes whose JSON answer is not a named schema or a list of one."""
    found = []
    for path, methods in page["paths"].items():
        for method, route in methods.items():
            answer = route["responses"].get("200", {}).get("content", {}).get("application/json")
            if answer is not None and "$ref" not in answer["schema"].get("items", answer["schema"]):
                found.append(f"{method} {path}")
    assert page["paths"]
    return found
