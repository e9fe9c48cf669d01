; The installer's own words. Windows' language chooses among them; any other language gets the first.

!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_LANGUAGE Japanese

LangString INTRO ${LANG_ENGLISH} "${NAME} is for adults. It installs for your account only, and keeps the profiles and pairings of an earlier version."
LangString INTRO ${LANG_SIMPCHINESE} "${NAME} 仅供成年人使用。它只为你的账户安装，并保留旧版本的配置和配对。"
LangString INTRO ${LANG_JAPANESE} "${NAME} は成人向けです。お使いのアカウントにだけインストールされ、以前のプロファイルとペアリングは引き継がれます。"

LangString CLOSING ${LANG_ENGLISH} "Closing ${NAME}"
LangString CLOSING ${LANG_SIMPCHINESE} "正在关闭 ${NAME}"
LangString CLOSING ${LANG_JAPANESE} "${NAME} を終了しています"

LangString STILL_RUNNING ${LANG_ENGLISH} "${NAME} is still running. Quit it from its tray menu, and close any sensa command."
LangString STILL_RUNNING ${LANG_SIMPCHINESE} "${NAME} 仍在运行。请从托盘菜单退出，并关闭所有 sensa 命令。"
LangString STILL_RUNNING ${LANG_JAPANESE} "${NAME} がまだ動いています。トレイのメニューから終了し、実行中の sensa コマンドも閉じてください。"

LangString UNCHANGED ${LANG_ENGLISH} "Nothing was changed."
LangString UNCHANGED ${LANG_SIMPCHINESE} "没有做任何更改。"
LangString UNCHANGED ${LANG_JAPANESE} "何も変更していません。"

LangString LOGIN ${LANG_ENGLISH} "Start at login"
LangString LOGIN ${LANG_SIMPCHINESE} "登录时启动"
LangString LOGIN ${LANG_JAPANESE} "ログイン時に起動"

LangString OLD_WINDOWS ${LANG_ENGLISH} "${NAME} needs 64-bit Windows 10 or later."
LangString OLD_WINDOWS ${LANG_SIMPCHINESE} "${NAME} 需要 64 位 Windows 10 或更高版本。"
LangString OLD_WINDOWS ${LANG_JAPANESE} "${NAME} には 64 ビット版の Windows 10 以降が必要です。"

LangString PURGE ${LANG_ENGLISH} "Also remove your profiles, pairings, recordings and logs?$\n$\nThey are in $LOCALAPPDATA\SensaTray"
LangString PURGE ${LANG_SIMPCHINESE} "是否同时删除你的配置、配对、录制和日志？$\n$\n它们位于 $LOCALAPPDATA\SensaTray"
LangString PURGE ${LANG_JAPANESE} "プロファイル、ペアリング、記録、ログも削除しますか？$\n$\n保存場所：$LOCALAPPDATA\SensaTray"
