import { AllCommunityModule, ModuleRegistry, createGrid } from "ag-grid-community";
import { main, show } from "./state.mjs";

ModuleRegistry.registerModules([AllCommunityModule]);
const LANDS = ["China", "India", "Japan", "Kenya"];

function report({ api }) {
  show("columns", api.getColumnState().map(({ colId, width, sort }) => `${colId} ${width} ${sort}`));
  show("filter", api.getFilterModel());
  show("selected", api.getSelectedRows().map(({ tea }) => tea));
}

main.style.height = "500px";
createGrid(main, {
  rowData: Array.from({ length: 5000 }, (_, index) => ({ tea: `Tea ${index + 1}`, land: LANDS[index % 4], price: (index * 37) % 5003 })),
  columnDefs: [
    { field: "tea", filter: true, floatingFilter: true },
    { field: "land", editable: true, cellEditor: "agSelectCellEditor", cellEditorParams: { values: LANDS } },
    { field: "price", editable: true },
  ],
  rowSelection: { mode: "multiRow", headerCheckbox: false },
  onStateUpdated: report,
  onCellValueChanged: ({ data }) => show(data.tea, `${data.land} ${data.price}`),
});
