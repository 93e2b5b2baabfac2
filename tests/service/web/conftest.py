from tests.service.web.shared_pages import match, referee, shared_page, shared_table, sized  # noqa: F401
