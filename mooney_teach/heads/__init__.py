"""Whole heads in any pose. `method.py` joins the rooms: the model, the simulator, finding and fitting."""
