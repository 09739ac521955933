import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/shoelace.js";
import { main, show } from "./state.mjs";

main.innerHTML = `
  <sl-split-panel style="height: 560px">
    <div slot="start" style="display: grid; gap: 12px; align-content: start; padding: 8px">
      <sl-input id="name" label="Name" clearable></sl-input>
      <sl-select id="teas" label="Teas" multiple>
        <sl-option value="assam">Assam</sl-option><sl-option value="matcha">Matcha</sl-option><sl-option value="sencha">Sencha</sl-option>
      </sl-select>
      <sl-range id="strength" label="Strength" tooltip="none"></sl-range>
      <sl-rating id="stars" label="Stars"></sl-rating>
      <sl-switch id="gift">Gift</sl-switch>
      <sl-radio-group id="size" label="Size" value="s"><sl-radio value="s">Small</sl-radio><sl-radio value="l">Large</sl-radio></sl-radio-group>
      <sl-dropdown>
        <sl-button slot="trigger" caret>More</sl-button>
        <sl-menu><sl-menu-item value="note">Add a note</sl-menu-item><sl-menu-item value="share">Share</sl-menu-item></sl-menu>
      </sl-dropdown>
    </div>
    <sl-tab-group slot="end">
      <sl-tab slot="nav" panel="kinds">Kinds</sl-tab><sl-tab slot="nav" panel="colour">Colour</sl-tab>
      <sl-tab-panel name="kinds">
        <sl-tree><sl-tree-item>Green<sl-tree-item>Gyokuro</sl-tree-item><sl-tree-item>Bancha</sl-tree-item></sl-tree-item><sl-tree-item>Black</sl-tree-item></sl-tree>
      </sl-tab-panel>
      <sl-tab-panel name="colour"><sl-color-picker id="colour" label="Tin" value="#4a90e2" inline no-format-toggle></sl-color-picker></sl-tab-panel>
    </sl-tab-group>
  </sl-split-panel>
  <sl-dialog label="Note"><sl-textarea id="note" label="Text"></sl-textarea></sl-dialog>`;

main.addEventListener("sl-change", ({ target }) => target.id && show(target.id, target.localName === "sl-switch" ? target.checked : target.value));
main.addEventListener("sl-selection-change", ({ detail }) => show("kind", detail.selection[0]?.firstChild.data));
main.addEventListener("sl-reposition", ({ target }) => target.localName === "sl-split-panel" && show("split", Math.round(target.position)));
main.addEventListener("sl-select", ({ detail }) => {
  show("picked", detail.item.value);
  if (detail.item.value === "note") main.querySelector("sl-dialog").show();
});
