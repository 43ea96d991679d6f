"""The operations that a workspace keeps."""

from analytics.errors import InputError
from analytics.operations.options import OperationOptions
from analytics.store.shelf import Shelf
from analytics.store.workspace import Workspace

OPERATIONS = Shelf("operation", OperationOptions)


def meant(workspace: Workspace, options: OperationOptions) -> OperationOptions:
    """A briefing holds only a stored one's name, and so follows its changes."""
    if options.targets:
        return options
    if (stored := OPERATIONS.named(workspace).get(options.name)) is None:
        raise InputError(f"There is no operation “{options.name}”. Choose one on the Operations page.")
    return stored
