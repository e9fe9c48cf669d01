; The per-user installer. `python -m installer` supplies the defines.
; Silent use: /S, with /AUTOSTART to start at login. The uninstaller takes /S, with /PURGE to remove settings.

; NSIS for Windows comes with 32-bit stubs only; 64-bit Wine can run only the others.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
!if "${COMPRESSOR}" == "off"
  SetCompress off
!else
  SetCompressor /SOLID ${COMPRESSOR}
  SetCompressorDictSize 32
!endif

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define NAME "Sensa Tray"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\SensaTray"
!define RUN_KEY "Software\Microsoft\Windows\CurrentVersion\Run"
!define PYTHON '"$INSTDIR\python.exe"'
!define WINDOWLESS "$INSTDIR\SensaTray.exe"
!define ARGUMENTS "-P -m sensa_tray"
!define QUIT_WAIT_TRIES 40

Name "${NAME}"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\SensaTray"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "${NAME} ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME} installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "MIT licence"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_COMPONENTSPAGE_TEXT_TOP "$(INTRO)"
!define MUI_FINISHPAGE_RUN "${WINDOWLESS}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${ARGUMENTS}"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!include /CHARSET=UTF8 texts.nsh

; Runs the bundled Python with no console window. $0 is its exit status.
!macro Python arguments
  nsExec::Exec /TIMEOUT=60000 '${PYTHON} ${arguments}'
  Pop $0
!macroend

!macro OnFlag flag
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "${flag}" $1
  ${IfNot} ${Errors}
!macroend

; The running copy is asked to quit, so that it stops its devices. It is never killed.
!macro QuitRunningCopy
  ${DoWhile} ${FileExists} "$INSTDIR\python313.dll"
    DetailPrint "$(CLOSING)"
    !insertmacro Python "${ARGUMENTS} quit"
    ${For} $1 1 ${QUIT_WAIT_TRIES}
      ; Windows lets nobody write to a library that is in use.
      ClearErrors
      FileOpen $0 "$INSTDIR\python313.dll" a
      ${IfNot} ${Errors}
        FileClose $0
        Goto not_running
      ${EndIf}
      Sleep 250
    ${Next}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(STILL_RUNNING)" /SD IDCANCEL IDRETRY`
      Abort "$(UNCHANGED)"
    ${EndIf}
  ${Loop}
  not_running:
!macroend

!macro ChangePath verb
  !insertmacro Python '"$INSTDIR\user_path.py" ${verb} "$INSTDIR\bin"'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

Var StartedAtLogin

; An upgrade removes Lib and bin whole, so they must never be somebody else's.
Function ChooseOwnFolder
  ${GetFileName} "$INSTDIR" $0
  ${DirState} "$INSTDIR" $1
  ${If} $1 == 1
  ${AndIf} $0 != "SensaTray"
  ${AndIfNot} ${FileExists} "${WINDOWLESS}"
    StrCpy $INSTDIR "$INSTDIR\SensaTray"
  ${EndIf}
FunctionEnd

Section "${NAME}"
  SectionIn RO
  Call ChooseOwnFolder
  !insertmacro QuitRunningCopy
  ; Files that a new version no longer has must not stay behind to be imported.
  ${If} ${FileExists} "${WINDOWLESS}"
    !include "${FILE_LIST}"
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${WINDOWLESS}" "${ARGUMENTS}"
  !insertmacro ChangePath add

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${WINDOWLESS}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${SIZE_KB}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section /o "$(LOGIN)" LoginSection
  ; An entry that exists is left alone: the user may have disabled it in Task Manager.
  ${If} $StartedAtLogin == ""
    !insertmacro Python "${ARGUMENTS} autostart on"
  ${EndIf}
SectionEnd

Section "-Honour an unticked login start"
  ${If} $StartedAtLogin != ""
  ${AndIfNot} ${SectionIsSelected} ${LoginSection}
    !insertmacro Python "${ARGUMENTS} autostart off"
  ${EndIf}
SectionEnd

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "$(OLD_WINDOWS)" /SD IDOK
    Abort
  ${EndIf}
  ReadRegStr $StartedAtLogin HKCU "${RUN_KEY}" SensaTray
  ${If} $StartedAtLogin != ""
    !insertmacro SelectSection ${LoginSection}
  ${EndIf}
  !insertmacro OnFlag /AUTOSTART
    StrCpy $StartedAtLogin ""
    !insertmacro SelectSection ${LoginSection}
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro QuitRunningCopy
  !insertmacro Python "${ARGUMENTS} autostart off"
  DeleteRegValue HKCU "${RUN_KEY}" SensaTray
  !insertmacro Python "-P -m sensa_tray.features.steamvr.removal"
  !insertmacro ChangePath remove
  Delete "$SMPROGRAMS\${NAME}.lnk"
  SetOutPath "$TEMP"
  !include "${FILE_LIST}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"

  !insertmacro OnFlag /PURGE
    RMDir /r "$LOCALAPPDATA\SensaTray"
  ${ElseIf} ${FileExists} "$LOCALAPPDATA\SensaTray\*"
  ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_ICONQUESTION|MB_DEFBUTTON2 "$(PURGE)" /SD IDNO IDYES`
    RMDir /r "$LOCALAPPDATA\SensaTray"
  ${EndIf}
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
