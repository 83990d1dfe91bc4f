"use strict";
const STEP_MILLISECONDS = 250;

for (const controls of document.querySelectorAll(".controls")) {
  const part = (selector) => controls.parentElement.querySelector(selector);
  const [image, ring, button, slider, label] = ["img", "circle", "button", "input", "output"].map(part);
  const frames = JSON.parse(part("script").textContent);
  const last = frames.length - 1;
  let timer = null;

  const show = (index) => {
    const { image: source, label: text, click } = frames[index];
    slider.value = index;
    image.src = source;
    label.textContent = text;
    ring.setAttribute("visibility", click ? "visible" : "hidden");
    if (click) {
      ring.setAttribute("cx", click[0] + 0.5);
      ring.setAttribute("cy", click[1] + 0.5);
    }
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };
  const advance = () => {
    show(Math.min(slider.valueAsNumber + 1, last));
    if (slider.valueAsNumber === last) pause();
  };

  button.addEventListener("click", () => {
    if (timer) return pause();
    if (slider.valueAsNumber === last) show(0);
    button.textContent = "Pause";
    timer = setInterval(advance, STEP_MILLISECONDS);
  });
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
  slider.max = last;
  show(last);
}
