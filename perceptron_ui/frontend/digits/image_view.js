// All that the player shows of a scene of images, apart from its learning curves.

import { createDiv } from "../dom.js";
import { ConfusionMatrix } from "./confusion_matrix.js";
import { MistakeGallery } from "./mistake_gallery.js";
import { Pad } from "./pad.js";
import { WeightPictures } from "./weight_pictures.js";

export class ImageView {
  constructor(player) {
    const requestRedraw = () => {
      this.cacheKey = undefined;
      player.requestRedraw();
    };
    const selectImage = (image) => {
      player.playhead.pause();
      this.selectedImage = image === this.selectedImage ? undefined : image;
      requestRedraw();
    };
    const deselect = () => {
      this.gallery.grid.querySelector("[aria-current=true]")?.focus();
      this.selectedImage = undefined;
      requestRedraw();
    };
    const onPress = () => player.playhead.pause();
    this.player = player;
    this.weights = new WeightPictures(deselect);
    this.confusion = new ConfusionMatrix();
    this.gallery = new MistakeGallery({ onPress, onSelect: selectImage, requestRedraw });
    this.pad = new Pad(player.host);
    this.nodes = [this.weights, this.confusion, this.gallery, this.pad].map(({ node }) => node);
    this.node = createDiv("lab-images", ...this.nodes.slice(0, -1));
    this.node.addEventListener("keydown", ({ key }) => key === "Escape" && deselect());
    const observer = new ResizeObserver(() => {
      this.isLayoutStale = true;
      requestRedraw();
    });
    for (const node of [this.weights.grid, this.gallery.grid, this.pad.node])
      observer.observe(node);
  }

  /** The view is in the player only while its scene is one of images. */
  setScene(scene) {
    const { mainPane, sidePane } = this.player;
    if (scene === this.scene) return;
    if (scene.kind !== "images") {
      for (const node of [this.node, this.pad.node]) node.remove();
      this.scene = undefined;
      return;
    }
    if (!this.scene) {
      mainPane.before(this.node);
      sidePane.append(this.pad.node);
    }
    // A selection outlasts a change of settings, as long as it means the same image.
    const getRow = (other) => other?.arrays.row[this.selectedImage];
    if (getRow(scene) !== getRow(this.scene)) this.selectedImage = undefined;
    this.scene = scene;
    this.confusion.setScene(scene);
    this.pad.setScene(scene);
  }

  draw(state, theme) {
    const cacheKey = [state.scene.id, state.frame, theme.id].join();
    if (!this.scene || cacheKey === this.cacheKey) return;
    this.pad.draw(state, theme);
    if (this.isLayoutStale || theme !== this.theme) {
      this.gallery.measureCapacity();
      this.weights.layoutKey = undefined;
      this.pad.input.paint();
    }
    Object.assign(this, { cacheKey, theme, isLayoutStale: false });
    this.weights.draw(state, theme, this.selectedImage);
    this.confusion.draw(state);
    this.gallery.draw(state, theme, this.selectedImage);
  }
}
