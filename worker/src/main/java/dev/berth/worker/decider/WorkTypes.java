package dev.berth.worker.decider;

import dev.berth.worker.decider.stack.Barrier;
import dev.berth.worker.decider.stack.CloseStack;
import dev.berth.worker.decider.stack.DropApplication;
import dev.berth.worker.decider.stack.ImportMachine;
import dev.berth.worker.decider.stack.MoveUnit;
import dev.berth.worker.decider.stack.ReadMachine;
import dev.berth.worker.decider.stack.Refresh;
import dev.berth.worker.decider.stack.RemoveIfVacant;
import dev.berth.worker.decider.stack.ReplaceUnit;
import dev.berth.worker.decider.stack.UpdateMachine;
import dev.berth.worker.decider.work.AwaitMachine;
import dev.berth.worker.decider.work.AwaitRun;
import dev.berth.worker.decider.work.CreateMachine;
import dev.berth.worker.decider.work.Demolish;
import dev.berth.worker.decider.work.Discard;
import dev.berth.worker.decider.work.NeverPlaced;
import dev.berth.worker.decider.work.Nothing;
import dev.berth.worker.decider.work.RemoveMachine;
import dev.berth.worker.decider.work.Republish;
import dev.berth.worker.decider.work.UndoIfFailed;
import java.util.List;

/** Every kind of step that can be stored. Their simple names are part of the stored format. */
public final class WorkTypes {
    public static final List<Class<?>> ALL = List.of(
            CreateMachine.class,
            AwaitMachine.class,
            RemoveMachine.class,
            Discard.class,
            Republish.class,
            AwaitRun.class,
            UndoIfFailed.class,
            Demolish.class,
            UpdateMachine.class,
            ImportMachine.class,
            ReadMachine.class,
            Refresh.CountDrift.class,
            ReplaceUnit.class,
            MoveUnit.class,
            RemoveIfVacant.class,
            DropApplication.class,
            Barrier.class,
            CloseStack.class,
            NeverPlaced.class,
            Nothing.class);

    private WorkTypes() {}
}
