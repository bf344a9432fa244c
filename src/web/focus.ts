/** Where the focus rests when nothing else should have it: there Space scrolls, and the keys answer. */
export function focusRow(): void {
  document.querySelector<HTMLElement>('.row, #finish')?.focus({ preventScroll: true, focusVisible: false });
}
