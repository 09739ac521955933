import { Autocomplete, Button, Dialog, DialogActions, DialogContent, DialogTitle, FormControlLabel, Menu, MenuItem, Rating, Slider, Snackbar, Stack, Switch, Tab, Tabs, TextField } from "@mui/material";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { main, show } from "./state.mjs";

const TEAS = ["Assam", "Ceylon", "Darjeeling", "Genmaicha", "Matcha", "Oolong", "Sencha"];

function useShown(key, first) {
  const [value, set] = useState(first);
  useEffect(() => show(key, value), [key, value]);
  return [value, set];
}

function Order() {
  const [teas, setTeas] = useShown("teas", []);
  const [size, setSize] = useShown("size", "Small");
  const [price, setPrice] = useShown("price", [20, 60]);
  const [stars, setStars] = useShown("stars", 2);
  const [gift, setGift] = useShown("gift", false);
  const [tab, setTab] = useShown("tab", 0);
  const [note, setNote] = useShown("note", "");
  const [anchor, setAnchor] = useState(null);
  const [isAsking, setAsking] = useState(false);
  const [isSaved, setSaved] = useState(false);
  return (
    <Stack spacing={3} sx={{ p: 2, width: 500 }}>
      <Tabs value={tab} onChange={(_, index) => setTab(index)}><Tab label="Order" /><Tab label="Delivery" /></Tabs>
      <Autocomplete multiple options={TEAS} value={teas} onChange={(_, chosen) => setTeas(chosen)} renderInput={(props) => <TextField {...props} label="Teas" />} />
      <TextField select label="Size" value={size} onChange={({ target }) => setSize(target.value)}>
        {["Small", "Medium", "Large"].map((each) => <MenuItem key={each} value={each}>{each}</MenuItem>)}
      </TextField>
      <Slider value={price} onChange={(_, range) => setPrice(range)} getAriaLabel={(index) => ["Lowest", "Highest"][index]} />
      <Rating value={stars} onChange={(_, count) => setStars(count)} />
      <FormControlLabel label="Gift" control={<Switch checked={gift} onChange={(_, isOn) => setGift(isOn)} />} />
      <Button onClick={({ currentTarget }) => setAnchor(currentTarget)}>More</Button>
      <Menu anchorEl={anchor} open={anchor !== null} onClose={() => setAnchor(null)}>
        <MenuItem onClick={() => { setAnchor(null); setAsking(true); }}>Add a note</MenuItem>
      </Menu>
      <Dialog open={isAsking} onClose={() => setAsking(false)}>
        <DialogTitle>Note</DialogTitle>
        <DialogContent><TextField multiline label="Text" value={note} onChange={({ target }) => setNote(target.value)} /></DialogContent>
        <DialogActions><Button onClick={() => { setAsking(false); setSaved(true); }}>Save</Button></DialogActions>
      </Dialog>
      <Snackbar open={isSaved} message="Saved" onClose={() => setSaved(false)} />
    </Stack>
  );
}

createRoot(main).render(<Order />);
