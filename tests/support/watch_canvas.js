// Runs in the page. It notes each box that the canvas is given, so that tests see what users see.
{
  const proto = CanvasRenderingContext2D.prototype;
  const watch = (name, note) => {
    const original = proto[name];
    proto[name] = function (...values) {
      if (this.canvas.id === "canvas") note(this, values);
      return original.apply(this, values);
    };
  };
  const last = () => window.painted.at(-1);
  watch("scale", () => (window.painted = []));
  for (const name of ["roundRect", "fillRect"])
    watch(name, ({ fillStyle, globalAlpha }, [x, y, width]) =>
      window.painted.push({ x, y, width, color: fillStyle, alpha: globalAlpha, label: "" }),
    );
  watch("fillText", ({ font }, [label]) => Object.assign(last(), { label, font }));
  watch("strokeRect", () => (last().outlined = true));
  watch("clip", () => (last().hatched = true));
}
