// Keyboard handling for practice answers. Streamlit's forms support only "Enter submits".

import { findNextEmptyField, isImeKey } from "../../dom.js";

const FORM_SELECTOR = ".st-key-answer";
const BUTTON_SELECTOR = `${FORM_SELECTOR} button, .st-key-question-actions button`;

// Until its script run ends, Streamlit keeps the previous question's fields in the DOM, hidden.
const getVisibleFields = () =>
  [...document.querySelectorAll(`${FORM_SELECTOR} input`)].filter((field) => field.offsetParent);

export function listenToAnswerForm() {
  let submittedField; // the first field of the question that was last answered by keyboard
  const nextQuestionObserver = new MutationObserver(() => {
    const [field] = getVisibleFields();
    if (!field || field === submittedField) return;
    nextQuestionObserver.disconnect();
    const { activeElement } = document; // it may be a field that is about to be replaced
    if (activeElement === document.body || activeElement.closest(FORM_SELECTOR)) field.focus();
  });

  function onKeyDown(event) {
    if (event.key !== "Enter") return;
    if (isImeKey(event)) return event.stopPropagation(); // or any Streamlit field would submit
    if (!event.target.closest(FORM_SELECTOR)) return;
    const emptyField = findNextEmptyField(getVisibleFields(), event.target);
    if (emptyField) {
      event.preventDefault();
      event.stopPropagation();
      return emptyField.focus();
    }
    [submittedField] = getVisibleFields();
    nextQuestionObserver.observe(document.body, { childList: true, subtree: true });
  }

  // A double click's second click may hit a button of the next question.
  function onClick(event) {
    if (event.detail < 2 || !event.target.closest(BUTTON_SELECTOR)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  document.addEventListener("keydown", onKeyDown, true);
  document.addEventListener("click", onClick, true);
  document.addEventListener("pointerdown", () => nextQuestionObserver.disconnect(), true);
}
