"""Carries out the workbench's commands for profiles and parameters."""

from sensa_tray.config.suggestions import suggest
from sensa_tray.control import editing, forms, parameters
from sensa_tray.runtime.service import Context, Handlers, Service
from sensa_tray.runtime.services.parameter_views import ParameterViews
from sensa_tray.runtime.services.previews import Previews
from sensa_tray.runtime.services.profile_files import ProfileFiles


class EditingService(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._files = ProfileFiles(context)
        self._previews = Previews(context.loop)
        self._parameters = ParameterViews(context)

    def handlers(self) -> Handlers:
        return {
            editing.DescribeForms: lambda _: forms.describe(),
            editing.ListProfiles: self._files.summaries,
            editing.OpenProfile: self._files.open,
            editing.CreateProfile: self._files.create,
            editing.SaveProfile: self._files.save,
            editing.RenameProfile: self._files.rename,
            editing.DeleteProfile: self._files.delete,
            editing.UploadProfile: self._files.upload,
            editing.PreviewDraft: self._previews.check,
            editing.ReadPreview: self._previews.read,
            parameters.QueryParameters: self._parameters.rows,
            parameters.FindMovement: self._parameters.find,
            parameters.SuggestSignal: lambda command: suggest(command.parameter),
        }

    def tick(self, now_s: float) -> None:
        self._previews.leases.expire()
        self._parameters.leases.expire()
