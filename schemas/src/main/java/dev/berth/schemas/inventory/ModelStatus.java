package dev.berth.schemas.inventory;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.Map;

/** A model as the HTTP API shows it, with how many machines it has in each state. */
public record ModelStatus(@JsonUnwrapped ModelView model, Map<MachineState, Long> machines) {}
