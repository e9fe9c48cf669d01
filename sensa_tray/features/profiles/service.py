"""Switches profiles, follows edits to the one in use, and carries out the editor's commands."""

import contextlib

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.settings_schema import Settings
from sensa_tray.control.checks import Check, Stage, fault
from sensa_tray.control.commands import UseProfile
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.profiles import api, forms
from sensa_tray.features.profiles.previews import Previews
from sensa_tray.features.profiles.profile_files import ProfileFiles
from sensa_tray.features.vrchat.settings import AVATAR_MENU
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context, Handlers, Report, Service


class ProfileService(Service):
    status_keys = (api.PROFILE_NAMES, api.PROFILES_FOLDER)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._saved_choice = context.settings.current.profile
        self._problem = ""
        self._listing: tuple[files.Stamp, list[str]] | None = None
        self._noted_folder: files.Stamp = None
        self._was_shortened = False
        self._files = ProfileFiles(context)
        self._previews = Previews(context)
        context.settings.checks[AVATAR_MENU.name, "profiles"] = context.profile.library.require_offered

    @classmethod
    def check_from_outside(cls, home: Home, settings: Settings, may_probe: bool) -> list[Check]:
        try:
            ProfileLibrary(home).load_whole(settings.profile)
        except BadInputError as error:
            return fault("profile", str(error), Stage.PROFILE)
        return []

    def handlers(self) -> Handlers:
        return {
            UseProfile: self._use,
            api.DescribeForms: lambda _: forms.describe(type(self.context.settings.current)),
            api.ListProfiles: self._files.summaries,
            api.OpenProfile: self._files.open,
            api.CreateProfile: self._files.create,
            api.SaveProfile: self._files.save,
            api.RenameProfile: self._files.rename,
            api.DeleteProfile: self._files.delete,
            api.UploadProfile: self._files.upload,
            api.PreviewDraft: self._previews.check,
            api.ReadPreview: self._previews.read,
        }

    def start(self) -> None:
        profile = self.context.profile
        if self.context.options.profile and profile.problem:
            raise BadInputError(profile.problem)
        with contextlib.suppress(OSError):
            profile.library.folder.mkdir(parents=True, exist_ok=True)

    def tick(self, now_s: float) -> None:
        profile = self.context.profile
        profile.refresh(now_s)
        if profile.is_changing:
            self.context.activity.stir()
        self._previews.sessions.expire()
        if profile.shortened and not self._was_shortened:
            name = profile.current.name
            self.context.notify("info", say("profiles.shortened", name=name))
        self._was_shortened = profile.shortened
        if (stamp := files.stamp(profile.library.folder)) != self._noted_folder:
            self._noted_folder = stamp
            profile.library.note_new_files()

    def settings_changed(self) -> None:
        choice = self.context.settings.current.profile
        if choice == self._saved_choice:
            return
        self._saved_choice, self._problem = choice, ""
        if choice != self.context.profile.choice:
            try:
                self.context.profile.switch(choice)
            except BadInputError as error:
                self._problem = str(error)

    def report(self, core: Snapshot) -> Report:
        profile = self.context.profile
        return Report(
            {api.PROFILE_NAMES: self._names(), api.PROFILES_FOLDER: str(profile.library.folder)},
            fault("profile", profile.problem or self._problem, Stage.PROFILE),
        )

    def _names(self) -> list[str]:
        library = self.context.profile.library
        stamp, listing = files.stamp(library.folder), self._listing
        if listing is None or listing[0] != stamp:
            listing = self._listing = stamp, list(library.paths())
        return listing[1]

    def _use(self, command: UseProfile) -> None:
        context = self.context
        context.profile.library.require_offered(command.name)
        # A choice from the avatar's menu is made without sight of any warning.
        context.profile.switch(command.name, confirmed=command.remember)
        self._problem = ""
        context.engine.settle()
        if command.remember and not context.options.demo:
            try:
                context.settings.change({("profile",): context.profile.choice})
            except SensaError as error:
                raise SensaError(say("profiles.not_remembered", error=error)) from error
