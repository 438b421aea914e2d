"""What a user sees of an uncaught exception. Its traceback goes to the server's log."""

import html

import streamlit as st

from ...i18n.translator import Translator
from . import session


def show_error(error: Exception) -> bool:
    """Streamlit's `on_script_error` handler. Returning True suppresses its own display."""
    tab = st.session_state.get("session")
    translate = tab.state.translate if tab else Translator(session.get_browser_language())
    key = "server.out-of-memory" if isinstance(error, MemoryError) else "server.error"
    message = translate(key)
    st.html(
        '<p class="lab-notice" role="alert" data-testid="stException">'
        f'{html.escape(message)} <a href="./">{html.escape(translate("server.restart"))}</a></p>'
    )
    return True
